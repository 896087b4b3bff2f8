"""Toy English and Arabic models, trained by Stanza's own trainers on model-written sentences."""

import itertools
import json

# A token is "word/TAG", or "surface=word/TAG+word/TAG" if it holds several words.
SLOTS = {
    "en": [
        ["the/DET", "The/DET"],
        ["film/NOUN", "room/NOUN", "food/NOUN"],
        ["was/AUX", "wasn't=was/AUX+n't/PART"],
        ["very/ADV", "really/ADV"],
        ["good/ADJ", "bad/ADJ"],
        ["./PUNCT"],
    ],
    "ar": [
        ["كان/AUX", "وكان=و/CCONJ+كان/AUX"],
        ["الأكل/NOUN", "الفندق/NOUN", "الكتاب/NOUN"],
        ["جميلا/ADJ", "سيئا/ADJ"],
        ["جدا/ADV", "حقا/ADV"],
        ["./PUNCT"],
    ],
}


def parse_token(token):
    surface, _, pieces = token.rpartition("=")
    words = [piece.split("/") for piece in pieces.split("+")]
    return surface or words[0][0], words


def format_conllu(sentence):
    lines, word_count = [], 0
    for surface, words in sentence:
        if len(words) > 1:
            lines.append(f"{word_count + 1}-{word_count + len(words)}\t{surface}" + "\t_" * 8)
        for word, tag in words:
            word_count += 1
            head, relation = word_count - 1, "dep" if word_count > 1 else "root"
            lines.append(f"{word_count}\t{word}\t_\t{tag}\t{tag}\t_\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"


def label_boundaries(sentence):
    """Return the text, and a digit per character: 1 ends a token, 2 a sentence, 3 a multiword."""
    *tokens, (full_stop, _) = sentence
    labels = ["0" * (len(s) - 1) + ("3" if len(words) > 1 else "1") for s, words in tokens]
    return " ".join(s for s, _ in tokens) + full_stop, "0".join(labels) + "2"


def write_treebank(directory, language):
    sentences = [[parse_token(t) for t in tokens] for tokens in itertools.product(*SLOTS[language])]
    texts, labels = zip(*map(label_boundaries, sentences), strict=True)
    multiwords = {s: [w for w, _ in ws] for line in sentences for s, ws in line if len(ws) > 1}
    files = {
        "conllu": "".join(map(format_conllu, sentences)),
        "txt": " ".join(texts) + "\n\n",
        "labels": "0".join(labels) + "\n\n",
        "json": json.dumps([[pair, 1] for pair in multiwords.items()]),
    }
    for extension, content in files.items():
        (directory / f"{language}.{extension}").write_text(content, encoding="utf-8")
    return [str(directory / f"{language}.{extension}") for extension in files]


def train_models(directory, language):
    from stanza.models import mwt_expander, tagger, tokenizer

    treebank, txt, labels, multiwords = write_treebank(directory, language)

    def run_trainer(trainer, processor, settings, **paths):
        paths["save_dir"] = str(directory / language / processor)
        common = f"--lang {language} --shorthand {language}_toy --save_name toy.pt --cpu "
        trainer.main((common + settings).split() + [f"--{k}={v}" for k, v in paths.items()])

    run_trainer(
        tokenizer,
        "tokenize",
        "--steps 60 --eval_steps 60 --lr0 0.03 --batch_size 8 --hidden_dim 16 --emb_dim 16"
        " --dropout 0 --unit_dropout 0 --feat_dropout 0",
        txt_file=txt,
        label_file=labels,
        dev_txt_file=txt,
        dev_label_file=labels,
        mwt_json_file=multiwords,
    )
    run_trainer(
        mwt_expander,
        "mwt",
        "--dict_only --no_force_exact_pieces",
        train_file=treebank,
        eval_file=treebank,
        gold_file=treebank,
    )
    run_trainer(
        tagger,
        "pos",
        "--no_pretrain --no_char --max_steps 25 --eval_interval 25 --lr 0.03 --hidden_dim 16"
        " --num_layers 1 --deep_biaff_hidden_dim 16 --composite_deep_biaff_hidden_dim 8"
        " --tag_emb_dim 4 --word_cutoff 1 --dropout 0 --word_dropout 0",
        train_file=treebank,
        eval_file=treebank,
    )


def build_models(directory):
    """Fill `directory` as `stanza.download` would."""
    processors = ("tokenize", "mwt", "pos")
    entry = {"packages": {"default": dict.fromkeys(processors, "toy")}}
    entry |= {processor: {"toy": {}} for processor in processors}
    for language in SLOTS:
        train_models(directory, language)
    (directory / "resources.json").write_text(json.dumps(dict.fromkeys(SLOTS, entry)))
    return directory
