package models

// Difference is one setting in two versions of a project, each as YAML. A side is empty where the setting is not there.
type Difference struct {
	Field         string
	Before, After string
}

// ProjectChange is a version of a project, with what sets it apart from another.
type ProjectChange struct {
	ProjectVersion
	Differences []Difference
}
