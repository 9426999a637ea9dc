"""What all bilingual formats share: the document interface, our states, our note, and splicing."""
