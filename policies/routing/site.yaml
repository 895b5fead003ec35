# Routing by node feature and wall time, as a Torque site would do it. People name no queue; the
# default one tries short, long, long-64 and short-64, and the first that takes the Job gets it.

apiVersion: queuegate.io/v1
kind: Settings
metadata: {name: site}
spec:
  defaultQueue: routing
---
# A Job that asks for amd64 nodes, by nodeSelector or required affinity, contradicts this flavor and
# so passes the first two queues by. Labels such as x86: "true" and x86-64: "true" work as well.
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: x86}
spec:
  nodeLabels: {kubernetes.io/arch: "386"}
---
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: x86-64}
spec:
  nodeLabels: {kubernetes.io/arch: amd64}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: routing}
spec:
  routeTo: [short, long, long-64, short-64]
  defaults: {wallTime: 10m}
---
# When 62 Jobs are unfinished here, the next one goes on to short-64.
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: short}
spec:
  routeOnly: true
  flavors: [x86]
  require:
    wallTime: {max: "24:00:00"}
  limits:
    - max: {jobs: 62}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: long}
spec:
  routeOnly: true
  flavors: [x86]
  require:
    wallTime: {greaterThan: "24:00:00"}
  limits:
    - max: {jobs: 62}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: long-64}
spec:
  flavors: [x86-64]
  require:
    wallTime: {greaterThan: "24:00:00"}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: short-64}
spec:
  flavors: [x86-64]
  require:
    wallTime: {max: "24:00:00"}
---
# Nothing routes here: members of the group name it in their Job's label.
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: research}
spec:
  access: {groups: [ccnstaff]}
