//! A headless Chromium, driven through chromedriver by the WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Tool;

/// WebDriver's codes for keys that type no letter.
pub const ENTER: &str = "\u{e007}";
pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";
pub const DOWN: &str = "\u{e015}";

const PATIENCE: Duration = Duration::from_secs(60);

/// Elements are named by CSS selectors, and each method waits for its element to appear.
#[derive(Debug)]
pub struct Browser {
    driver: Child,
    /// The address of the session, once there is one.
    url: String,
    /// Not under `target`, where the path of Chromium's socket in it could get too long.
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Browser {
        let chromium = Tool::Chromium.path();
        let mut driver = Tool::Chromedriver.command();
        let mut driver = driver.arg("--port=0").stdout(Stdio::piped()).spawn().expect("chromedriver can be started");
        let mut output = BufReader::new(driver.stdout.take().expect("its output is piped"));
        let port = (&mut output).lines().map_while(Result::ok).find_map(|line| {
            line.split_once("successfully on port ").map(|(_, port)| port.trim_end_matches('.').to_owned())
        });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        let url = format!("http://127.0.0.1:{}/session", port.expect("chromedriver ended without naming its port"));
        let mut browser = Browser { driver, url, profile: TempDir::new().expect("there is a temporary folder") };

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars";
        let mut arguments: Vec<_> = flags.split(' ').map(String::from).collect();
        arguments.push("--host-resolver-rules=MAP * ~NOTFOUND".to_owned());
        arguments.push(format!("--user-data-dir={}", browser.profile.path().display()));
        arguments.extend(browser.runs_as_root().then(|| "--no-sandbox".to_owned()));
        let wanted = json!({
            "goog:chromeOptions": { "binary": chromium, "args": arguments },
            "goog:loggingPrefs": { "browser": "ALL" },
            "timeouts": { "implicit": PATIENCE.as_millis() as u64 },
        });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.url = format!("{}/{}", browser.url, session["sessionId"].as_str().expect("a session has an id"));
        browser.window(1400, 900, false);
        browser
    }

    /// Loads a report afresh from `file://`, at an address such as `#/code`.
    pub fn open(&self, page: &Path, fragment: &str) {
        let path =
            page.to_string_lossy().replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace('\\', "/");
        self.post("/url", json!({ "url": "about:blank" }));
        self.post("/url", json!({ "url": format!("file:///{}{fragment}", path.trim_start_matches('/')) }));
        self.find("h1");
    }

    /// Sets the size of the page, and the system's colour scheme.
    pub fn window(&self, width: u32, height: u32, dark: bool) {
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        let scheme = json!([{ "name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" } }]);
        self.post("/goog/cdp/execute", json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": size }));
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setEmulatedMedia", "params": { "features": scheme } }),
        );
    }

    /// With the mouse, so it fails if something covers the element.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        let element = self.find(selector);
        self.eval(&format!("document.querySelector({}).scrollIntoView({{ block: 'center' }})", json!(selector)));
        self.post(&format!("/element/{element}/click"), json!({}));
    }

    /// Into whatever has the focus.
    pub fn press(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": Vec::from_iter(strokes) }] }),
        );
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// The text of each match, of which there has to be one.
    #[track_caller]
    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.find(selector);
        let texts = self
            .eval(&format!("[...document.querySelectorAll({})].map((match) => match.textContent)", json!(selector)));
        serde_json::from_value(texts).expect("texts are strings")
    }

    /// Waits until the first match has this text.
    #[track_caller]
    pub fn expect(&self, selector: &str, text: &str) {
        let start = Instant::now();
        while self.texts(selector)[0] != text && start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.texts(selector)[0], text, "in {selector}");
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// A sentence for each kind of text that has too little contrast, is too small or is cut off, and for a page that
    /// scrolls sideways.
    pub fn illegible(&self) -> Vec<String> {
        // After a frame, in which the page can adapt to the window.
        let frame = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))";
        let faults =
            self.eval(&format!("{frame}.then(() => {{ {} return illegible(); }})", include_str!("legibility.js")));
        serde_json::from_value(faults).expect("faults are strings")
    }

    /// What the console has shown since the last call, failed loads and uncaught errors included.
    pub fn console(&self) -> Vec<String> {
        let entries = self.post("/se/log", json!({ "type": "browser" }));
        entries.as_array().into_iter().flatten().map(|entry| entry["message"].to_string()).collect()
    }

    /// Saves what the window shows, as a PNG.
    pub fn screenshot(&self, file: &Path) {
        let taken = self.post("/goog/cdp/execute", json!({ "cmd": "Page.captureScreenshot", "params": {} }));
        let png = taken["data"].as_str().and_then(|data| BASE64_STANDARD.decode(data).ok());
        crate::files::write(file, png.expect("a screenshot comes as Base64"));
    }

    #[track_caller]
    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        found
            .as_object()
            .and_then(|element| element.values().next()?.as_str())
            .expect("an element has an id")
            .to_owned()
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let request = minreq::post(format!("{}{path}", self.url)).with_body(body.to_string());
        let response = request.with_timeout(3 * PATIENCE.as_secs()).send().expect("chromedriver answers");
        let mut answer: Value = serde_json::from_slice(response.as_bytes()).expect("chromedriver answers in JSON");
        assert!(response.status_code == 200, "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    /// Chromium refuses to start its sandbox as root.
    fn runs_as_root(&self) -> bool {
        #[cfg(unix)]
        return self.profile.path().metadata().is_ok_and(|folder| std::os::unix::fs::MetadataExt::uid(&folder) == 0);
        #[cfg(not(unix))]
        false
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = minreq::delete(&self.url).with_timeout(PATIENCE.as_secs()).send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
