package qetriage.omegat;

import java.util.Collections;
import java.util.List;

/** What the editor shows on one segment. */
final class Flag {
    enum Kind {
        SCRATCH,
        RETRANSLATE,
        /** No flag, but a term or a wording to look at. */
        ADVICE,
        /** The text was changed after it was flagged, and there is no new verdict. */
        UNCHECKED;

        /** For a segment that has a note. A record has only the verdict's first letter. */
        static Kind ofVerdict(String verdict) {
            return verdict.matches("s|scratch") ? SCRATCH : verdict.matches("r|retranslate") ? RETRANSLATE : ADVICE;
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
