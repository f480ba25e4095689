import java.io.File;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Validates an XML report against the DTD in a JaCoCo jar. Arguments: the jar, the report. */
final class ValidateReport {
  private ValidateReport() {}

  public static void main(String[] arguments) throws Exception {
    SAXParserFactory parsers = SAXParserFactory.newInstance();
    parsers.setValidating(true);
    try (ZipFile jar = new ZipFile(arguments[0])) {
      ZipEntry dtd =
          jar.stream().filter(entry -> entry.getName().endsWith("/report.dtd")).findAny().get();
      DefaultHandler strict =
          new DefaultHandler() {
            @Override
            public InputSource resolveEntity(String publicId, String systemId) throws IOException {
              return new InputSource(jar.getInputStream(dtd));
            }

            @Override
            public void error(SAXParseException invalid) throws SAXParseException {
              throw invalid;
            }
          };
      parsers.newSAXParser().parse(new File(arguments[1]), strict);
    }
  }
}
