//! The source map (JSR 45) in which Kotlin says where inlined code came from.

use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceMap {
    pub mappings: Vec<LineMapping>,
}

/// `count` lines of the class file, from `output_line` on, are the source lines of `class` from `input_line` on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineMapping {
    pub class: Arc<str>,
    pub input_line: u32,
    pub count: u32,
    pub output_line: u32,
}

impl SourceMap {
    /// Reads the `Kotlin` stratum; any other map gives `None`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().skip_while(|line| *line != "*S Kotlin").skip(1);
        if lines.next()? != "*F" {
            return None;
        }
        // Each file is "+ ID NAME", then its path, which Kotlin sets to the name of a class.
        let mut classes = std::collections::HashMap::new();
        while let Some(file) = lines.next()?.strip_prefix("+ ") {
            classes.insert(file.split(' ').next()?, Arc::<str>::from(lines.next()?));
        }
        // Each range is "INPUT#ID[,COUNT]:OUTPUT[,STEP]".
        let mappings = lines.take_while(|line| !line.starts_with('*')).map(|line| {
            let (input, output) = line.split_once(':')?;
            let (input_line, file) = input.split_once('#')?;
            let (id, count) = file.split_once(',').unwrap_or((file, "1"));
            let number = |text: &str| text.parse::<u16>().ok().map(u32::from);
            Some(LineMapping {
                class: classes.get(id)?.clone(),
                input_line: number(input_line)?,
                count: number(count)?,
                output_line: number(output.split(',').next()?)?,
            })
        });
        Some(Self { mappings: mappings.collect::<Option<_>>()? })
    }

    /// The ranges that the compiler copied into `class`, as opposed to the lines of its own file.
    pub fn inlined<'s>(&'s self, class: &'s str) -> impl Iterator<Item = &'s LineMapping> {
        self.mappings
            .iter()
            .filter(move |mapping| *mapping.class != *class || mapping.input_line != mapping.output_line)
    }
}

impl LineMapping {
    /// The source line behind a line of the class file, if that is in this range.
    pub fn input_of(&self, output_line: u32) -> Option<u32> {
        output_line.checked_sub(self.output_line).filter(|step| *step < self.count).map(|step| self.input_line + step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inlined_lines_lead_back_to_their_class() {
        let text = "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\np/A\n+ 2 B.kt\np/BKt\n*L\n1#1,9:1\n4#2,2:10\n\
                    *S KotlinDebug\n*F\n+ 1 A.kt\np/A\n*L\n5#1:10,2\n*E\n";
        let map = SourceMap::parse(text).unwrap();
        let inlined: Vec<_> = map.inlined("p/A").collect();
        assert_eq!(inlined.len(), 1);
        assert_eq!(&*inlined[0].class, "p/BKt");
        assert_eq!([9, 10, 11, 12].map(|line| inlined[0].input_of(line)), [None, Some(4), Some(5), None]);
        assert_eq!(SourceMap::parse("SMAP\nindex.jsp\nJSP\n*S JSP\n*E\n"), None);
    }
}
