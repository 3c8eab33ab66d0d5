repo:
  namespace: weald
  api: v2.2
