# The two answers of a webhook, at /v0/data/webhook/mutate and /v0/data/webhook/validate.
package webhook

import data.site

answer(response) := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": object.union(response, {"uid": input.request.uid}),
}

merged(path, entries) := {
	"op": "add",
	"path": concat("/", array.concat([""], path)),
	"value": object.union(object.get(site.job, path, {}), entries),
}

stamps := {
	"queuegate.io/user": input.request.userInfo.username,
	"queuegate.io/queue": site.queue,
	"queuegate.io/flavors": site.flavor.name,
}

edits contains merged(["metadata", "annotations"], stamps)

edits contains merged(["spec", "template", "metadata", "annotations"], stamps)

edits contains merged(["spec", "template", "spec", "nodeSelector"], site.flavor.labels)

edits contains {"op": "add", "path": "/spec/activeDeadlineSeconds", "value": site.default_wall_time} if {
	not site.job.spec.activeDeadlineSeconds
}

mutate := answer({"allowed": true, "patchType": "JSONPatch", "patch": base64.encode(json.marshal(edits))})

validate := answer({"allowed": true}) if {
	count(site.deny) == 0
} else := answer({"allowed": false, "status": {"code": 403, "message": concat("\n", site.deny)}})
