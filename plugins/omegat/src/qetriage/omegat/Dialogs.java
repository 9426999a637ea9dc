package qetriage.omegat;

import javax.swing.JDialog;
import javax.swing.JOptionPane;
import javax.swing.JPasswordField;
import javax.swing.JTextArea;
import javax.swing.JTextField;

import org.omegat.core.Core;
import org.omegat.util.Preferences;

/** The server's settings, and notices. */
final class Dialogs {
    private static final String URL_KEY = "qetriage_url";
    private static final String TOKEN_KEY = "qetriage_token";

    private Dialogs() {
    }

    static String url() {
        return Preferences.getPreferenceDefault(URL_KEY, ServerClient.DEFAULT_URL);
    }

    static String token() {
        return Preferences.getPreferenceDefault(TOKEN_KEY, "");
    }

    /** Whether the user confirmed. */
    static boolean askForServer() {
        JTextField url = new JTextField(url(), 30);
        JPasswordField token = new JPasswordField(token());
        Object[] form = {"Address of qetriage serve (edited text is sent there):", url, "Token, if it has one:", token};
        if (JOptionPane.showConfirmDialog(Core.getMainWindow().getApplicationFrame(), form, "qetriage server",
                JOptionPane.OK_CANCEL_OPTION, JOptionPane.PLAIN_MESSAGE) != JOptionPane.OK_OPTION) {
            return false;
        }
        Preferences.setPreference(URL_KEY, url.getText());
        Preferences.setPreference(TOKEN_KEY, new String(token.getPassword()));
        return true;
    }

    /** It takes neither the keyboard nor the editor away from someone who is typing. */
    static void notice(String message) {
        JTextArea text = new JTextArea(message, 4, 44);
        text.setLineWrap(true);
        text.setWrapStyleWord(true);
        text.setEditable(false);
        text.setOpaque(false);
        JDialog dialog = new JOptionPane(text, JOptionPane.INFORMATION_MESSAGE)
                .createDialog(Core.getMainWindow().getApplicationFrame(), "qetriage");
        dialog.setModal(false);
        dialog.setFocusableWindowState(false);
        dialog.setVisible(true);
    }
}
