format: 1
title: Check a gradient by a central difference
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      The loss is $L(w) = c \, w^3$. A program reports that its derivative at $w$ is $g$.
      Check that with a central difference, which evaluates $L$ at a distance $h$ on either side.
    given:
      c: {between: [2, 5]}
      w: {one_of: [2, 3]}
      h: 0.1
      g: {one_of: [12, 18, 20, 30, 40]}
    steps:
      estimate:
        rule: (c (w + h)^3 - c (w - h)^3) / (2h)
        label: The central difference
        mistakes:
          one-sided: {rule: (c (w + h)^3 - c w^3) / h, hint: This steps to one side only.}
          half-width: {rule: (c (w + h)^3 - c (w - h)^3) / h, hint: The two points are $2h$ apart.}
          exact-derivative: {rule: 3 c w^2, hint: This is the exact derivative. The estimate differs a little.}
      error:
        rule: abs(g - estimate) / (abs(g) + abs(estimate))
        label: The relative error $\frac{\lvert g - d \rvert}{\lvert g \rvert + \lvert d \rvert}$, where $d$ is your estimate
        explanation: A right gradient would give an error near 0, so the program has a bug.
