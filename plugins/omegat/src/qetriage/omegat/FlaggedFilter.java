package qetriage.omegat;

import java.awt.Component;
import java.awt.FlowLayout;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

import javax.swing.JButton;
import javax.swing.JLabel;
import javax.swing.JPanel;

import org.omegat.core.data.SourceTextEntry;
import org.omegat.gui.editor.IEditorFilter;

/** Shows the segments that were flagged when it was set, so that none vanishes under the cursor. */
final class FlaggedFilter implements IEditorFilter {
    private final Set<Integer> shown;
    private final JPanel bar = new JPanel(new FlowLayout(FlowLayout.LEADING));

    FlaggedFilter(List<SourceTextEntry> flagged, Runnable showAll) {
        shown = flagged.stream().map(SourceTextEntry::entryNum).collect(Collectors.toSet());
        JButton button = new JButton("Show all");
        button.addActionListener(event -> showAll.run());
        bar.add(new JLabel("Only segments flagged by qetriage (" + shown.size() + ")"));
        bar.add(button);
    }

    @Override
    public boolean allowed(SourceTextEntry entry) {
        return shown.contains(entry.entryNum());
    }

    @Override
    public Component getControlComponent() {
        return bar;
    }

    @Override
    public boolean isSourceAsEmptyTranslation() {
        return false;
    }
}
