format: 1
title: Dropout with a given mask
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      In training, each unit of a hidden layer is dropped with probability $p = {{p}}$. Those that are
      kept are rescaled, so that each unit's expected value is unchanged. On this pass the activations
      are $h$, and the mask $m$ has a 1 for each unit that is kept. The next unit has the weights $w$
      and no bias.
    given:
      p: {one_of: [0.2, 0.6, 0.75]}
      h: {between: [1, 6], shape: [4]}
      m: {one_of: [[1, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1]]}
      w: {one_of: [-2, -1, 1, 2], shape: [4]}
    steps:
      h_drop:
        rule: m * h / (1 - p)
        label: The activations after dropout
        mistakes:
          rescaling-omitted: {rule: m * h, hint: The units that are kept were not rescaled.}
          drop-for-keep: {rule: m * h / p, hint: 'Rescale by the chance of being kept, and not of being dropped.'}
          scaled-down: {rule: m * h * (1 - p), hint: The units that are kept must grow to make up for the others.}
          mask-inverted: {rule: (1 - m) * h / (1 - p), hint: A 1 in the mask keeps its unit.}
        explanation: A unit is kept with probability $1 - p$, so dividing by that restores its mean.
      z_train:
        rule: w^T h_drop
        label: The next unit's pre-activation on this pass
      z_test:
        rule: w^T h
        label: Its pre-activation for the same $h$ at test time
        mistakes:
          rescaled-twice: {rule: '(1 - p) w^T h', hint: The rescaling was done in training. None is needed now.}
          dropout-at-test: {rule: z_train, hint: No unit is dropped at test time.}
        explanation: At test time every unit is kept, and nothing is rescaled.
