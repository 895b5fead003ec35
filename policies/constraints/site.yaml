# Constraints and a budget, as Batch on GKE had them. A Job hears of all that it breaks at once.

apiVersion: queuegate.io/v1
kind: Settings
metadata: {name: site}
spec:
  defaultQueue: default
---
# The only flavor, so every Job gets this GPU model, and one that asks for another is refused.
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: v100}
spec:
  nodeLabels: {cloud.google.com/gke-accelerator: nvidia-tesla-v100}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: default}
spec:
  flavors: [v100]
  require:
    # A Job with no wall time is endless, and fails this.
    wallTime: {lessThan: 24h}
    # Kubernetes gives a Job 6 retries unless it sets backoffLimit.
    retries: {lessThan: 2}
    perPod:
      # 16G is 16 * 10^9 bytes, so 15Gi is too much.
      memory: {lessThan: 16G}
      cpu: {in: [1, 2, 4]}
      nvidia.com/gpu: {in: [1, 2, 4]}
  budget: default
---
# For one hour of a CPU, a GiB and a GPU.
apiVersion: queuegate.io/v1
kind: CostModel
metadata: {name: default}
spec:
  prices: {cpu: 0.031611, memory: 0.004237, nvidia.com/gpu: 0.95}
---
# A Job starts only if its hourly price times its wall time fits both windows. Only the time that it
# really runs is spent.
apiVersion: queuegate.io/v1
kind: Budget
metadata: {name: default}
spec:
  costModel: default
  per: namespace
  windows:
    - {duration: 24h, amount: 100}
    - {duration: 720h, amount: 1000}
