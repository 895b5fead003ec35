{{/*
What the webhook rules and RBAC need to know of the policy, as JSON:
  kinds        the gated resources: [{group, resource}]
  links        the resources that stand between a workload and its pods
  controllers  globs of the users that are trusted as controllers
built-in-kinds.json and cluster-controllers.txt are compiled into the binary too.
*/}}
{{- define "queuegate.gated" -}}
{{- $kinds := (.Files.Get "files/core-kinds.yaml" | fromYaml).kinds -}}
{{- $links := list -}}
{{- $controllers := .Files.Lines "files/cluster-controllers.txt" | toStrings | compact -}}
{{- if regexMatch "^[^\\s:]+$" .Values.policy -}}
  {{- fail "policy must be the policy's text: use --set-file policy=FILE" -}}
{{- end -}}
{{- range prepend (regexSplit "(?m)^---.*$" .Values.policy -1) (.Files.Get "files/built-in-kinds.json") -}}
  {{- $document := fromYaml . -}}
  {{- if hasKey $document "Error" -}}
    {{- fail (printf "the policy is not YAML (`queuegate lint` shows where): %s" $document.Error) -}}
  {{- end -}}
  {{- range $document.items | default (list $document) -}}
    {{- $spec := .spec | default dict -}}
    {{- if eq (toString .kind) "WorkloadKind" -}}
      {{- $resource := required "a WorkloadKind in the policy has no spec.resource" $spec.resource -}}
      {{- $kinds = append $kinds (dict "group" ($spec.group | default "") "resource" $resource) -}}
      {{- range $spec.via -}}
        {{- $links = append $links (pick . "group" "resource") -}}
      {{- end -}}
    {{- end -}}
    {{- if has (toString .kind) (list "Settings" "WorkloadKind") -}}
      {{- $controllers = concat $controllers ($spec.controllers | default list) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- dict "kinds" (uniq $kinds) "links" (uniq $links) "controllers" (uniq $controllers) | toJson -}}
{{- end }}
