"""The encoders under the shipped models. Languages are those on each encoder's own card."""

from qetriage.estimator.manifest import EncoderSpec, Manifest

LABSE_LANGUAGES = """
    af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha haw he
    hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my ne
    nl no ny or pa pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi
    wo xh yi yo zh zu
"""
MINILM_LANGUAGES = """
    ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nl no
    pl pt ro ru sk sl sq sr sv th tr uk ur vi zh
"""

ENTAILMENT = EncoderSpec(
    source="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    sha256="7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    layers=(12,),
)

MANIFESTS = {
    "labse": Manifest(
        name="labse",
        encoder=EncoderSpec(
            source="sentence-transformers/LaBSE",
            revision="836121a0533e5664b21c7aacc5d22951f2b8b25b",
            sha256="77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
            layers=(4, 6),
        ),
        languages=tuple(LABSE_LANGUAGES.split()),
    ),
    "minilm": Manifest(
        name="minilm",
        encoder=EncoderSpec(
            source="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            layers=(4, 6),
        ),
        languages=tuple(MINILM_LANGUAGES.split()),
    ),
}
