format: 1
title: Standardise a feature
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      Over a training set of four examples, one feature takes the values $x$. It is to be shifted and
      scaled to a mean of 0 and a standard deviation of 1. For the variance, divide by the number of
      examples. Later, a test example arrives in which the feature is ${{u}}$.
    given:
      x: {between: [1, 14], shape: [4]}
      u: {between: [2, 18]}
    require: [mean(x) == round(mean(x)), var(x) > 2, u != mean(x)]
    steps:
      mu: {rule: mean(x), label: The mean $\mu$}
      s:
        rule: sqrt(mean((x - mu)^2))
        label: The standard deviation $s$
        mistakes:
          root-omitted: {rule: mean((x - mu)^2), hint: This is the variance.}
          sample-variance: {rule: sqrt(sum((x - mu)^2) / 3), hint: 'This divides by $n - 1$, and not by $n$.'}
      x_new:
        rule: (x - mu) / s
        label: The standardised training values
        mistakes:
          divided-by-variance: {rule: (x - mu) / s^2, hint: 'Divide by the standard deviation, and not by its square.'}
          mean-not-subtracted: {rule: x / s, hint: These values do not have a mean of 0.}
      u_new:
        rule: (u - mu) / s
        label: The value that the network gets for the test example
        explanation: A test example is scaled with the mean and the deviation of the training set.
