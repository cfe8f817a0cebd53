format: 1
title: Upstream, local and downstream gradients
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      One node of a computation graph receives $u$ and $v$, and sends on $y$. Nothing else uses $u$ or $v$.
      The upstream gradient is $g = \partial L / \partial y = {{g}}$.
    given:
      u: {one_of: [-3, -2, 2, 3, 4]}
      v: {one_of: [-4, -2, 3, 5]}
      g: {one_of: [-3, -2, 2, 4]}
    equations: {y: u^2 v}
    steps:
      local_u:
        rule: 2 u v
        label: The local gradient $\partial y / \partial u$
        mistakes:
          other-input-dropped: {rule: 2u, hint: 'The other input is held constant, but it is still a factor.'}
      local_v:
        rule: u^2
        label: The local gradient $\partial y / \partial v$
      du:
        rule: g * local_u
        label: The downstream gradient $\partial L / \partial u$
        mistakes:
          gradients-added: {rule: g + local_u, hint: The chain rule multiplies the upstream and local gradients.}
        explanation: Each downstream gradient is the upstream gradient times a local one.
      dv:
        rule: g * local_v
        label: The downstream gradient $\partial L / \partial v$
        mistakes:
          gradients-added: {rule: g + local_v, hint: The chain rule multiplies the upstream and local gradients.}
