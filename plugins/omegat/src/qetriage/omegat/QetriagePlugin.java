package qetriage.omegat;

import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

import javax.swing.JMenu;
import javax.swing.JMenuItem;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;

import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.core.data.IProject;
import org.omegat.core.data.ProjectProperties;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.events.IApplicationEventListener;
import org.omegat.core.events.IEntryEventListener;
import org.omegat.core.events.IProjectEventListener.PROJECT_CHANGE_TYPE;

/** Connects the rest to OmegaT, which finds this class through the jar's manifest. */
public final class QetriagePlugin implements IApplicationEventListener {
    private static final long TYPING_PAUSE_MS = 400;
    private static final long RETRY_MS = 10_000;
    /** OmegaT's own comments have priority 0, and lower comes first. */
    private static final int COMMENT_PRIORITY = -1;

    private final Rescorer rescorer = new Rescorer(
            translation -> new ServerClient(Dialogs.url(), Dialogs.token()).judge(translation),
            () -> SwingUtilities.invokeLater(this::repaint),
            cause -> SwingUtilities.invokeLater(() -> Dialogs.notice("Edited text cannot be checked again: " + cause
                    + ". The flags from the file still show, and edited segments turn blue. "
                    + "To have them checked, run: qetriage serve")),
            TYPING_PAUSE_MS, RETRY_MS);
    private volatile ProjectFlags flags = noFlags();

    public static void loadPlugins() {
        QetriagePlugin plugin = new QetriagePlugin();
        Core.registerMarker(new FlagMarker((entry, target) -> plugin.flags.flagOf(entry, target)));
        CoreEvents.registerApplicationEventListener(plugin);
    }

    public static void unloadPlugins() {
    }

    @Override
    public void onApplicationStartup() {
        if (Core.getEditor() == null) {
            return;
        }
        CoreEvents.registerProjectChangeListener(this::onProjectChanged);
        Core.getComments().addCommentProvider(this::comment, COMMENT_PRIORITY);
        JMenu menu = new JMenu("qetriage");
        add(menu, "Next Flagged Segment", KeyStroke.getKeyStroke(KeyEvent.VK_F9, 0), this::goToNext);
        add(menu, "Show Only Flagged Segments", KeyStroke.getKeyStroke(KeyEvent.VK_F9, InputEvent.SHIFT_DOWN_MASK),
                this::toggleFilter);
        add(menu, "Server...", null, this::changeServer);
        Core.getMainWindow().getMainMenu().getToolsMenu().add(menu);
        readNotes();
    }

    @Override
    public void onApplicationShutdown() {
    }

    private static void add(JMenu menu, String label, KeyStroke key, Runnable action) {
        JMenuItem item = menu.add(label);
        item.setAccelerator(key);
        item.addActionListener(event -> action.run());
    }

    private void onProjectChanged(PROJECT_CHANGE_TYPE change) {
        if (change == PROJECT_CHANGE_TYPE.LOAD || change == PROJECT_CHANGE_TYPE.CREATE
                || change == PROJECT_CHANGE_TYPE.CLOSE) {
            readNotes();
        }
    }

    private ProjectFlags noFlags() {
        return new ProjectFlags(Collections.emptyList(), "", rescorer);
    }

    private void readNotes() {
        rescorer.forget();
        IProject project = Core.getProject();
        if (!project.isProjectLoaded()) {
            flags = noFlags();
            return;
        }
        ProjectProperties properties = project.getProjectProperties();
        String pair = properties.getSourceLanguage().getLanguage() + ":" + properties.getTargetLanguage().getLanguage();
        flags = new ProjectFlags(project.getAllEntries(), pair, rescorer);
        // Asking now has the edits of earlier days scored before the filter needs them.
        flags.noted().forEach(this::flagOf);
        repaint();
    }

    private Flag flagOf(SourceTextEntry entry) {
        String typed = entry == Core.getEditor().getCurrentEntry() ? Core.getEditor().getCurrentTranslation() : null;
        return flags.flagOf(entry, typed != null ? typed : Core.getProject().getTranslationInfo(entry).translation);
    }

    private void repaint() {
        SourceTextEntry open = Core.getEditor().getCurrentEntry();
        if (open == null || !Core.getProject().isProjectLoaded()) {
            return;
        }
        Core.getEditor().remarkOneMarker(FlagMarker.class.getName());
        // The Comments pane has no other way to be refreshed.
        if (Core.getComments() instanceof IEntryEventListener) {
            ((IEntryEventListener) Core.getComments()).onEntryActivated(open);
        }
    }

    private String comment(SourceTextEntry entry) {
        Flag flag = flagOf(entry);
        if (flag != null) {
            return "qetriage: " + flag.reason + "\n\n";
        }
        boolean showsNote = entry.getComment() != null && !Note.parse(entry.getComment()).isEmpty();
        return showsNote ? "qetriage: no flag on this segment as it stands.\n\n" : null;
    }

    /** Saves the open segment first, because setting a filter would drop what was typed. */
    private List<SourceTextEntry> stillFlagged() {
        if (!flags.noted().isEmpty()) {
            Core.getEditor().commitAndLeave();
        }
        List<SourceTextEntry> flagged = flags.noted().stream().filter(entry -> {
            Flag flag = flagOf(entry);
            return flag != null && flag.kind != Flag.Kind.UNCHECKED;
        }).collect(Collectors.toList());
        if (flagged.isEmpty()) {
            Dialogs.notice(flags.noted().isEmpty() ? "No segment of this project has a qetriage flag."
                    : "Every flagged segment has been edited.");
        }
        return flagged;
    }

    private void goToNext() {
        List<SourceTextEntry> flagged = stillFlagged();
        if (!flagged.isEmpty()) {
            int here = Core.getEditor().getCurrentEntryNumber();
            SourceTextEntry next = flagged.stream().filter(entry -> entry.entryNum() > here).findFirst()
                    .orElse(flagged.get(0));
            Core.getEditor().gotoEntry(next.entryNum());
        }
    }

    private void toggleFilter() {
        if (Core.getEditor().getFilter() instanceof FlaggedFilter) {
            showAll();
            return;
        }
        List<SourceTextEntry> flagged = stillFlagged();
        if (!flagged.isEmpty()) {
            Core.getEditor().setFilter(new FlaggedFilter(flagged, this::showAll));
        }
    }

    private void showAll() {
        Core.getEditor().commitAndDeactivate();
        Core.getEditor().removeFilter();
    }

    private void changeServer() {
        if (Dialogs.askForServer()) {
            readNotes();
        }
    }
}
