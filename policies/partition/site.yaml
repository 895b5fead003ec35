# A hard partition. Jobs in the queue milan run on Milan nodes only, and no other Job runs there.

apiVersion: queuegate.io/v1
kind: Settings
metadata: {name: site}
spec:
  defaultQueue: general
---
# Because it is exclusive, every other workload gets a node affinity that keeps it off these nodes,
# whatever selector or affinity it has, and one that asks for them is refused.
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: milan}
spec:
  nodeLabels: {example.com/cpu-model: milan}
  exclusive: true
---
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: v100}
spec:
  nodeLabels: {nvidia.com/gpu.product: Tesla-V100-SXM2-32GB}
  maxPerPod: {nvidia.com/gpu: 8}
---
# With no flavors, nothing is injected but the affinity.
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: general}
spec:
  require:
    total: {nvidia.com/gpu: {max: 0}}
---
# Both limits hold: bob's 3 CPUs are part of the 5.
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: milan}
spec:
  flavors: [milan]
  limits:
    - max: {cpu: 5}
    - {per: user, name: bob, max: {cpu: 3}}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: gpgpu}
spec:
  flavors: [v100]
  require:
    total: {nvidia.com/gpu: {min: 1, max: 32}}
