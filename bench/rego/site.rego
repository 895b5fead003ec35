# ../policy.yaml in Rego, for Jobs with plain containers.
package site

# An AdmissionReview from OPA's server, or a manifest from conftest.
job := object.get(input, ["request", "object"], input)

pod := job.spec.template.spec

queue := sprintf("%s-user-queue", [object.get(job.metadata, "namespace", "default")])

flavors := [
	{"name": "default-flavor", "labels": {}, "max": {"nvidia.com/gpu": 0}},
	{
		"name": "gpu-a100",
		"labels": {"nvidia.com/gpu.present": "true", "nvidia.com/gpu.product": "NVIDIA-A100-SXM4-40GB"},
		"max": {"cpu": 192, "memory": 955630223360, "nvidia.com/gpu": 8},
	},
]

quota := {"cpu": 400000, "memory": 219902325555200, "nvidia.com/gpu": 200000}

# As if something else kept the totals: Rego would have to add up every Job for each review.
used := {"cpu": 0, "memory": 0, "nvidia.com/gpu": 0}

default_wall_time := 432000

longest_wall_time := 604800

amount(container, resource) := units.parse(value) if {
	limit := object.get(container, ["resources", "limits", resource], "0")
	value := sprintf("%v", [object.get(container, ["resources", "requests", resource], limit)])
}

per_pod[resource] := sum([amount(container, resource) | some container in pod.containers]) if {
	some resource, _ in quota
}

parallelism := object.get(job.spec, "parallelism", 1)

pods := min([parallelism, object.get(job.spec, "completions", parallelism)])

unsuited(flavor) if {
	some resource, most in flavor.max
	per_pod[resource] > most
}

unsuited(flavor) if {
	some key, value in flavor.labels
	pod.nodeSelector[key] != value
}

flavor := [candidate | some candidate in flavors; not unsuited(candidate)][0]

label := job.metadata.labels["kueue.x-k8s.io/queue-name"]

deny contains sprintf("queue-missing: add the label kueue.x-k8s.io/queue-name: %s", [queue]) if not label

deny contains sprintf("queue-unknown: there is no queue %s; use %s", [label, queue]) if label != queue

deny contains "no-flavor: no flavor of the queue suits this Job" if not flavor

deny contains "requirement: the wall time must be at most 7d" if job.spec.activeDeadlineSeconds > longest_wall_time

deny contains sprintf("requirement: the image %s is not from registry.example", [container.image]) if {
	some container in pod.containers
	not startswith(container.image, "registry.example/")
}

deny contains sprintf("over-limit: %v of %s would pass the limit of %v", [wanted, resource, most]) if {
	some resource, most in quota
	wanted := pods * per_pod[resource]
	used[resource] + wanted > most
}
