format: 1
title: Prove that scaling leaves a threshold network unchanged
feedback: solution
questions:
  - id: q1
    kind: manual
    prompt: >-
      Every neuron of a feedforward network is a threshold unit. All weights and biases are multiplied
      by the same $c > 0$. Prove that no output changes. Does the same hold for sigmoid units?
    explanation: >-
      A unit whose inputs are unchanged has its pre-activation $z$ turned into $c z$. That is positive,
      zero or negative just when $z$ is, so its output is unchanged. The network's inputs are unchanged,
      so by induction so is every layer. It fails for the sigmoid: $\sigma(c z) \ne \sigma(z)$ unless
      $z = 0$ or $c = 1$.
