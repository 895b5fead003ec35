apiVersion: queuegate.io/v1
kind: Test
metadata: {name: routing}
spec:
  namespace: team
  user: alice
  file: job.yaml
  cases:
    - name: a Job with no wall time gets ten minutes
      expect: {verdict: allow, queue: short, flavors: [x86], fields: {/spec/activeDeadlineSeconds: 600}}
    - name: 24:00:00 is short
      patch: {spec: {activeDeadlineSeconds: 86400}}
      expect: {verdict: allow, queue: short}
    - name: 24:00:01 is long
      patch: {spec: {activeDeadlineSeconds: 86401}}
      expect: {verdict: allow, queue: long}
    - name: a nodeSelector asks for 64-bit nodes
      patch: {spec: {template: {spec: {nodeSelector: {kubernetes.io/arch: amd64}}}}}
      expect: {verdict: allow, queue: short-64, flavors: [x86-64]}
    - name: so does a required affinity
      patch:
        spec:
          activeDeadlineSeconds: 86401
          template:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
      expect: {verdict: allow, queue: long-64}
    - name: no queue has arm64 nodes
      patch: {spec: {template: {spec: {nodeSelector: {kubernetes.io/arch: arm64}}}}}
      expect: {verdict: deny, codes: [no-route]}
    - name: the 62nd Job stays in short
      existing: [{count: 61}]
      expect: {verdict: allow, queue: short}
    - name: the 63rd spills over
      existing: [{count: 62}]
      expect: {verdict: allow, queue: short-64}
    - name: short takes routed Jobs only
      patch: {metadata: {labels: {kueue.x-k8s.io/queue-name: short}}, spec: {activeDeadlineSeconds: 60}}
      expect: {verdict: deny, codes: [queue-route-only]}
    - name: research is open to its group
      groups: [ccnstaff]
      patch: {metadata: {labels: {kueue.x-k8s.io/queue-name: research}}}
      expect: {verdict: allow, queue: research}
    - name: and closed to others
      patch: {metadata: {labels: {kueue.x-k8s.io/queue-name: research}}}
      expect: {verdict: deny, codes: [access-denied]}
