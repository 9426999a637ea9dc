package qetriage.omegat;

import java.util.Objects;

/** All that the server is told about a segment. The texts are as the editor shows them. */
final class Translation {
    final String pair;
    final String source;
    final String target;

    Translation(String pair, String source, String target) {
        this.pair = pair;
        this.source = source;
        this.target = target;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Translation)) {
            return false;
        }
        Translation that = (Translation) other;
        return pair.equals(that.pair) && source.equals(that.source) && target.equals(that.target);
    }

    @Override
    public int hashCode() {
        return Objects.hash(pair, source, target);
    }
}
