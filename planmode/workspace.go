package planmode

// Workspace is where a session's agent works.
type Workspace struct {
	Folder string `json:"folder"`
	// Repository is the address of the origin, without credentials.
	Repository string `json:"repository,omitempty"`
	Branch     string `json:"branch,omitempty"`
	Commit     string `json:"commit,omitempty"`
}
