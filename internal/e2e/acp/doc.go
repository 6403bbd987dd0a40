// Package acp tests `planroom agent --acp` as a real process, against a real server. Its child is a
// scripted agent from package acptest, so each dialect and each way to misbehave can be played.
// Package programs runs the real agents.
package acp
