# A small cluster that one group shares, with no Kueue. Nothing is refused for being busy: work waits
# its turn, and a large Job gets a node kept for it after half an hour.

apiVersion: queuegate.io/v1
kind: Settings
metadata: {name: site}
spec:
  defaultQueue: batch
---
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: standard}
spec:
  maxPerPod: {cpu: 32, memory: 128Gi}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: batch}
spec:
  flavors: [standard]
  priority: 20
  waitForNodes: true
  reserveAfter: 30m
  # Backfill and estimated starts go by wall times, so every Job has one.
  defaults: {wallTime: 4h, perContainer: {cpu: 1, memory: 2Gi}}
  require:
    wallTime: {max: 3d}
  limits:
    - {per: user, max: {cpu: 48}, whenExceeded: wait}
    - {per: user, max: {jobs: 500}}
---
# Short Jobs go first, but one at a time for each user.
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: express}
spec:
  flavors: [standard]
  priority: 150
  waitForNodes: true
  reserveAfter: 5m
  defaults: {wallTime: 15m, perContainer: {cpu: 1, memory: 2Gi}}
  require:
    wallTime: {max: 30m}
    total: {cpu: {max: 8}}
  limits:
    - {per: user, max: {jobs: 1}, whenExceeded: wait}
