package qetriage.host;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;

import org.omegat.filters2.AbstractFilter;
import org.omegat.filters2.FilterContext;
import org.omegat.filters2.Instance;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/**
 * Debian's OmegaT 3.6 cannot read an XLIFF's targets. This hands it the entries that the filters of 5.8
 * and later do, with their ways of passing on notes. It reads only what the test writes.
 */
public final class BilingualXliff extends AbstractFilter {
    @Override
    public String getFileFormatName() {
        return "Bilingual XLIFF";
    }

    @Override
    public Instance[] getDefaultInstances() {
        return new Instance[] {new Instance("*.xlf", "UTF-8", "UTF-8")};
    }

    @Override
    public boolean isSourceEncodingVariable() {
        return true;
    }

    @Override
    public boolean isTargetEncodingVariable() {
        return true;
    }

    @Override
    protected void processFile(BufferedReader in, BufferedWriter out, FilterContext context) throws IOException {
        try {
            Element root = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(in))
                    .getDocumentElement();
            all(root, "trans-unit").forEach(this::readVersion1);
            all(root, "unit").forEach(this::readVersion2);
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException(e);
        }
    }

    /** Every segment gets the unit's last note. */
    private void readVersion1(Element unit) {
        List<Element> notes = all(unit, "note");
        String note = notes.isEmpty() ? null : notes.get(notes.size() - 1).getTextContent();
        List<Element> marked = all(unit, "mrk");
        if (marked.isEmpty()) {
            add(unit.getAttribute("id"), all(unit, "source").get(0), all(unit, "target").get(0), note, "//file");
        }
        for (int i = 0, count = marked.size() / 2; i < count; i++) {
            String id = unit.getAttribute("id") + "/" + marked.get(i).getAttribute("mid");
            add(id, marked.get(i), marked.get(count + i), note, "//file");
        }
    }

    /** The first segment gets all the notes, and a segment without an id is called 1. */
    private void readVersion2(Element unit) {
        String notes = all(unit, "note").stream().map(Node::getTextContent).collect(Collectors.joining("\n\n"));
        for (Element segment : all(unit, "segment")) {
            add(segment.hasAttribute("id") ? segment.getAttribute("id") : "1", all(segment, "source").get(0),
                    all(segment, "target").get(0), notes.isEmpty() ? null : notes, "//file/" + unit.getAttribute("id"));
            notes = "";
        }
    }

    private void add(String id, Element source, Element target, String note, String path) {
        entryParseCallback.addEntry(id, shown(source), shown(target), false, note, path, this, new ArrayList<>());
    }

    private static String shown(Element side) {
        StringBuilder text = new StringBuilder();
        for (Node node = side.getFirstChild(); node != null; node = node.getNextSibling()) {
            text.append(node instanceof Element ? "<g0>" + node.getTextContent() + "</g0>" : node.getTextContent());
        }
        return text.toString();
    }

    private static List<Element> all(Element parent, String name) {
        List<Element> elements = new ArrayList<>();
        NodeList found = parent.getElementsByTagName(name);
        for (int i = 0; i < found.getLength(); i++) {
            elements.add((Element) found.item(i));
        }
        return elements;
    }
}
