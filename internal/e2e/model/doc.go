// Package model tests the built-in model agent as a real process, with a real server and a real
// bubblewrap, so it needs Linux. Only the model is played, by package llmtest.
//
// Plan Mode's enforcement is tested in enforce_test.go. A scripted model tries to change a git work
// tree whenever it may not, and the tree must stay as it was. As a control, the ordinary attempts
// are shown to work in an approved step.
package model
