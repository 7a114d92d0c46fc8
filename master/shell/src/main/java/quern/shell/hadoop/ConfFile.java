package quern.shell.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Reads the XML of {@code -conf}. */
final class ConfFile {
    private ConfFile() {}

    static Map<String, String> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            NodeList properties = parser.parse(in).getElementsByTagName("property");
            Map<String, String> values = new LinkedHashMap<>();
            for (int i = 0; i < properties.getLength(); i++) {
                Element property = (Element) properties.item(i);
                Node name = property.getElementsByTagName("name").item(0);
                Node value = property.getElementsByTagName("value").item(0);
                if (name != null && value != null) {
                    values.put(name.getTextContent().strip(), value.getTextContent());
                }
            }
            return values;
        } catch (SAXException | ParserConfigurationException e) {
            throw new QuernException(
                    ErrorCode.USAGE, file + " is not a Hadoop configuration file. " + e.getMessage(), e);
        }
    }
}
