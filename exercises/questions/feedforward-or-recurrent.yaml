format: 1
title: Which new edges make a network recurrent?
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      One edge is to be added to this feedforward network. Which of these would make it recurrent?
    show: {edges: [[P, R], [P, S], [Q, R], [Q, S], [R, T], [S, T]]}
    options:
      - {text: An edge from T to R, right: true, feedback: 'R feeds T already, so this closes a loop.'}
      - {text: An edge from S to S, right: true, feedback: A unit that feeds itself is the shortest loop.}
      - {text: An edge from P to T, feedback: 'This skips a layer, but no path leads from T back to P.'}
      - {text: An edge from R to S, feedback: 'This puts S in a later layer than R, and closes no loop.'}
