title: en-propaganda
description: Train, score and package the propaganda detector. See docs/training.md.

vars:
  # The PTC corpus: an archive or a folder.
  corpus: assets/datasets-v2.tgz
  # One of this many folds of the training articles is held out.
  folds: 6
  gpu_id: -1
  # Trains configs/PROFILE.cfg, and writes to runs/PROFILE.
  profile: default
  download: assets/datasets-v2.tgz
  md5: &md5 a67b730067e275da627ed6753586b98e

assets:
  - dest: ${vars.download}
    url: https://zenodo.org/records/3952415/files/datasets-v2.tgz
    checksum: *md5
    description: PTC v2 (Da San Martino et al., 2020), CC BY 4.0

workflows:
  all: [convert, train, stack, evaluate, package]

commands:
  - name: convert
    help: Turn the corpus into DocBins, and hold out one fold of articles
    script:
      - >-
        python -m spacy_propaganda.cli.workflow convert "${vars.corpus}" runs/${vars.profile}/corpus
        --folds ${vars.folds} --checksum ${vars.download} ${vars.md5}
    deps: ["${vars.corpus}"]
    outputs: ["runs/${vars.profile}/corpus"]

  - name: train
    help: Train the adapters, the tagger and the categorizer
    script:
      - >-
        python -m spacy train configs/${vars.profile}.cfg --output runs/${vars.profile}/encoder
        --paths.train runs/${vars.profile}/corpus/train/fit.spacy
        --paths.dev runs/${vars.profile}/corpus/train/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps: ["configs/${vars.profile}.cfg", "runs/${vars.profile}/corpus/train"]
    outputs: ["runs/${vars.profile}/encoder/model-last"]

  - name: stack
    help: Fit the stacker, the thresholds and the scores to the held-out articles
    script:
      - >-
        python -m spacy train configs/stack.cfg --output runs/${vars.profile}/stacked
        --paths.encoder runs/${vars.profile}/encoder/model-last
        --paths.train runs/${vars.profile}/corpus/train
        --paths.dev runs/${vars.profile}/corpus/train/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps: [configs/stack.cfg, "runs/${vars.profile}/corpus/train", "runs/${vars.profile}/encoder/model-last"]
    outputs: ["runs/${vars.profile}/stacked/model-last"]

  - name: evaluate
    help: Score the pipeline on the dev articles, or on the held-out ones if dev has no labels
    script:
      - >-
        python -m spacy_propaganda.cli.workflow evaluate runs/${vars.profile}/stacked/model-last
        runs/${vars.profile}/corpus runs/${vars.profile}/metrics.json --gpu-id ${vars.gpu_id}
    deps: ["runs/${vars.profile}/stacked/model-last", "runs/${vars.profile}/corpus"]
    outputs: ["runs/${vars.profile}/metrics.json"]

  - name: package
    help: Build a wheel of en-propaganda with this run's pipeline in it
    script:
      - >-
        python -m spacy_propaganda.cli.workflow package runs/${vars.profile}/stacked/model-last
        runs/${vars.profile}/metrics.json runs/${vars.profile}/dist
    deps: ["runs/${vars.profile}/stacked/model-last", "runs/${vars.profile}/metrics.json"]
    no_skip: true

  - name: ship
    help: Replace the checkout's shipped pipeline with this run's
    script:
      - >-
        python -m spacy_propaganda.cli.workflow ship runs/${vars.profile}/stacked/model-last
        runs/${vars.profile}/metrics.json en_propaganda
    deps: ["runs/${vars.profile}/stacked/model-last", "runs/${vars.profile}/metrics.json"]
    no_skip: true

  - name: smoke
    help: Run the whole workflow on the sample corpus with a small encoder, into runs/smoke
    script:
      - >-
        python -m spacy project run all . --force --vars.corpus corpus/ptc --vars.folds 4
        --vars.profile smoke --vars.gpu_id ${vars.gpu_id}
    no_skip: true
