package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"planroom/internal/agent/show"
)

// connectWords are what differs in the messages of each kind of `connect`.
type connectWords struct {
	// agent names the program for people, and command is the one that connects it.
	agent, command string
	// thing is what is put in its settings: "hooks" or "server".
	thing string
	// These sentences agree with thing in number. already takes a path, and elsewhere a path and a command.
	already, elsewhere, noCheck string
}

// printAdded says where the connection is, and which check it runs. projectAdvice is for a file in the project.
func (c connection) printAdded(w io.Writer, path string, changed bool, projectAdvice string) {
	if changed {
		fmt.Fprintf(w, "Added Planroom's %s to %s. Restart %s if it is running.\n", c.words.thing, show.Printable(path), c.words.agent)
	} else {
		fmt.Fprintf(w, c.words.already+"\n", show.Printable(path))
	}
	if !c.user {
		fmt.Fprintln(w, projectAdvice)
	}
	if c.tracking.check != "" {
		describeCheck(w, c.tracking.check)
	} else {
		fmt.Fprintln(w, c.words.noCheck, `To have one after each step, connect again with --check "COMMAND".`)
	}
}

func (c connection) printRemoved(w io.Writer, path string, changed bool) {
	if changed {
		fmt.Fprintf(w, "Removed Planroom's %s from %s. Restart %s if it is running.\n", c.words.thing, show.Printable(path), c.words.agent)
	} else {
		fmt.Fprintf(w, "%s has no %s of Planroom's.\n", show.Printable(path), c.words.thing)
	}
}

// printStillIn names the user's file after a removal from the project's, or the other way round.
func (c connection) printStillIn(w io.Writer, otherPath string) {
	fmt.Fprintf(w, c.words.elsewhere+"\n", show.Printable(otherPath), c.removal(!c.user))
}

// removal returns the command that takes the connection out of the user's settings, or else the project's.
func (c connection) removal(user bool) string {
	if user {
		return c.words.command + " --user --remove"
	}
	return c.words.command + " --remove"
}

// codeSent is the item about the workspace's files, in a list of what the server gets.
func (c connection) codeSent() string {
	if c.tracking.noDiff {
		return ""
	}
	return "\n  - the files that a plan names, and a diff of each step, unless you connect with --no-diff"
}

func serverName(server string) string {
	return show.Printable(cmp.Or(server, "the server that you log in to"))
}

// printWarnings leaves out those that are empty.
func printWarnings(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		if warning != "" {
			cmd.PrintErrln("Warning:", show.Printable(warning))
		}
	}
}
