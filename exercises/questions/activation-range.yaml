format: 1
title: The range and greatest slope of an activation
feedback: solution
questions:
  - id: q1
    kind: custom
    given:
      a: {between: [2, 6]}
      k: {one_of: [2, 3, 5]}
      c: {one_of: [-3, -1, 1, 3]}
    require: a != k
    one_of:
      - prompt: >-
          An activation is $f(z) = a \, \sigma(k z) + c$, where $\sigma$ is the sigmoid. Its values fill
          an open interval.
        steps:
          low:
            rule: c
            label: The lower end of the interval
            mistakes:
              wrong-activation: {rule: c - a, hint: It is tanh that goes down to $-1$. The sigmoid is positive.}
            explanation: Far to the left, the sigmoid tends to 0.
          high:
            rule: a + c
            label: The upper end of the interval
            explanation: Far to the right, the sigmoid tends to 1.
          slope:
            rule: a k / 4
            label: The greatest slope of $f$
            mistakes:
              chain-factor-missing: a / 4
              wrong-activation: {rule: a k, hint: It is tanh whose greatest slope is 1. The sigmoid is flatter.}
            explanation: The derivative is $a k \, \sigma'(k z)$, and $\sigma'$ peaks at $\sigma'(0) = 1/4$.
      - prompt: An activation is $f(z) = a \tanh(k z) + c$. Its values fill an open interval.
        steps:
          low:
            rule: c - a
            label: The lower end of the interval
            mistakes:
              wrong-activation: {rule: c, hint: It is the sigmoid that stops at 0. tanh is also negative.}
            explanation: Far to the left, tanh tends to $-1$.
          high:
            rule: a + c
            label: The upper end of the interval
            explanation: Far to the right, tanh tends to 1.
          slope:
            rule: a k
            label: The greatest slope of $f$
            mistakes:
              chain-factor-missing: a
              wrong-activation: {rule: a k / 4, hint: It is the sigmoid whose greatest slope is $1/4$. tanh is steeper.}
            explanation: The derivative is $a k \, (1 - \tanh^2(k z))$, which peaks at $z = 0$.
