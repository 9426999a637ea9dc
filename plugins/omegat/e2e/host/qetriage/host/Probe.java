package qetriage.host;

import java.awt.Component;
import java.awt.Container;
import java.awt.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

import javax.swing.JDialog;
import javax.swing.Timer;
import javax.swing.text.BadLocationException;
import javax.swing.text.DefaultHighlighter.DefaultHighlightPainter;
import javax.swing.text.Highlighter;
import javax.swing.text.JTextComponent;

import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.gui.editor.EditorTextArea3;
import org.omegat.gui.editor.UnderlineFactory;

/** Keeps writing what the window shows to a file, from the interface thread. It knows nothing of the plugin. */
public final class Probe {
    private Probe() {
    }

    public static void loadPlugins() {
        Core.registerFilterClass(BilingualXliff.class);
        Timer timer = new Timer(100, event -> write());
        CoreEvents.registerProjectChangeListener(change -> timer.start());
    }

    public static void unloadPlugins() {
    }

    private static void write() {
        try {
            List<String> lines = new ArrayList<>();
            lines.add("segment\t" + Core.getEditor().getCurrentEntryNumber());
            lines.add("comments\t" + ((JTextComponent) Core.getComments()).getText());
            describe(Core.getMainWindow().getApplicationFrame(), lines);
            for (Window window : Window.getWindows()) {
                if (window instanceof JDialog && window.isShowing()) {
                    lines.add("dialog\t" + ((JDialog) window).getTitle());
                }
            }
            lines.replaceAll(line -> line.replace('\n', ' '));
            Path draft = Files.write(Paths.get("window.draft"), lines);
            Files.move(draft, Paths.get("window.tsv"), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | BadLocationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void describe(Component component, List<String> lines) throws BadLocationException {
        if (component instanceof EditorTextArea3) {
            JTextComponent editor = (JTextComponent) component;
            lines.add("text\t" + editor.getText(0, editor.getDocument().getLength()));
            for (Highlighter.Highlight mark : editor.getHighlighter().getHighlights()) {
                String text = editor.getText(mark.getStartOffset(), mark.getEndOffset() - mark.getStartOffset());
                if (mark.getPainter() instanceof UnderlineFactory.WaveUnderline) {
                    lines.add("underline\t" + text);
                } else if (mark.getPainter().getClass() == DefaultHighlightPainter.class
                        && ((DefaultHighlightPainter) mark.getPainter()).getColor() != null) {
                    int colour = ((DefaultHighlightPainter) mark.getPainter()).getColor().getRGB() & 0xffffff;
                    lines.add(String.format("%06x\t%s", colour, text));
                }
            }
        } else if (component instanceof Container) {
            for (Component child : ((Container) component).getComponents()) {
                describe(child, lines);
            }
        }
    }
}
