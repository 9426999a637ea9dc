package qetriage.omegat;

import java.util.Collections;
import java.util.List;

/** What the editor shows on one segment. */
final class Flag {
    enum Kind {
        SCRATCH,
        RETRANSLATE,
        /** The text was changed after it was flagged, and there is no new verdict. */
        UNCHECKED;

        /** Null for a verdict that is not a flag. */
        static Kind ofVerdict(String verdict) {
            return verdict.equals("scratch") ? SCRATCH : verdict.equals("retranslate") ? RETRANSLATE : null;
        }
    }

    /** Java chars of the target, end exclusive. */
    static final class Range {
        final int start;
        final int end;

        Range(int start, int end) {
            this.start = start;
            this.end = end;
        }
    }

    final Kind kind;
    final String reason;
    final List<Range> doubtful;

    Flag(Kind kind, String reason, List<Range> doubtful) {
        this.kind = kind;
        this.reason = reason;
        this.doubtful = doubtful;
    }

    static Flag unchecked(String detail) {
        return new Flag(Kind.UNCHECKED, "Edited, and not checked again (" + detail + ")", Collections.emptyList());
    }
}
