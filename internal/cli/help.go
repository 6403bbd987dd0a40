package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the number of columns that help fits in.
const helpWidth = 80

// readsNoVariables is the annotation of a command that takes no flag from the environment.
const readsNoVariables = "readsNoVariables"

// A flagSection is a heading in a command's help, with the names of the flags under it.
type flagSection struct {
	heading string
	names   []string
}

// flagSections are in the order of the help. A flag that is in none comes first, under "Flags".
func flagSections() []flagSection {
	return []flagSection{
		{"The agent", []string{"workspace", "model", "model-api", "model-context", "plan-prompt", "acp", "acp-idle"}},
		{"Steps", []string{"check", "check-timeout", "no-diff", "worktree", "worktree-setup"}},
		{"The server to use", []string{"server", "token", "patience"}},
		{"Reaching the server", []string{"listen", "public-url", "lan", "tls-cert", "tls-key", "trusted-proxy"}},
		{"Storage", []string{"data", "redis", "retention"}},
		{"People", []string{
			"sign-in-link", "team-role", "oidc-issuer", "oidc-client-id", "oidc-client-secret", "oidc-domain", "oidc-name", "oidc-trust-email",
		}},
		{"Notifications", []string{"webhook-url", "webhook-format", "webhook-secret", "webhook-events", "push-service", "push-contact"}},
		{"Operations", []string{"log-format", "log-level", "metrics-listen", "metrics-token", "drain-delay", "limit-factor"}},
	}
}

// addCommands adds commands that the help lists together under a heading.
func addCommands(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
		root.AddCommand(cmd)
	}
}

// printUsage writes the part of a command's help that follows its description. A command
// that has others under it lists those and not its flags, which for the root are those of up.
func printUsage(cmd *cobra.Command) error {
	w, usage, printRest := cmd.OutOrStderr(), cmd.UseLine(), printFlags
	if cmd.HasAvailableSubCommands() {
		usage, printRest = cmd.CommandPath()+" COMMAND", printCommands
	}
	fmt.Fprintf(w, "Usage:\n  %s\n", usage)
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	printRest(w, cmd)
	return nil
}

func printCommands(w io.Writer, parent *cobra.Command) {
	ungrouped := &cobra.Group{Title: "Commands"}
	if len(parent.Groups()) > 0 {
		ungrouped.Title = "Other commands"
	}
	for _, group := range append(slices.Clone(parent.Groups()), ungrouped) {
		fmt.Fprintf(w, "\n%s:\n", group.Title)
		for _, cmd := range parent.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() {
				fmt.Fprintf(w, "  %-*s %s\n", cmd.NamePadding(), cmd.Name(), cmd.Short)
			}
		}
	}
	fmt.Fprintf(w, "\n%q says more about one.\n", parent.CommandPath()+" COMMAND --help")
}

func printFlags(w io.Writer, cmd *cobra.Command) {
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && f.Name != "help" {
			names = append(names, f.Name)
		}
	})
	if len(names) == 0 {
		return
	}
	for _, section := range intoSections(names) {
		flags := pflag.NewFlagSet(section.heading, pflag.ContinueOnError)
		flags.SortFlags = false
		for _, name := range section.names {
			flags.AddFlag(cmd.Flags().Lookup(name))
		}
		fmt.Fprintf(w, "\n%s:\n%s", section.heading, flags.FlagUsagesWrapped(helpWidth))
	}
	if cmd.Annotations[readsNoVariables] == "" {
		example := names[len(names)-1]
		fmt.Fprintf(w, "\nEach flag is also a variable: --%s is %s.\nThe flag wins. "+
			"Give secrets as variables, since other users can list flags.\n", example, variableOf(example))
	}
}

// intoSections sorts the names of a command's flags under headings. A few flags need only one.
func intoSections(names []string) []flagSection {
	const few = 6
	if len(names) <= few {
		return []flagSection{{"Flags", names}}
	}
	own, shared := slices.Clone(names), flagSections()
	for i, section := range shared {
		shared[i].names = slices.DeleteFunc(section.names, func(name string) bool { return !slices.Contains(names, name) })
		own = slices.DeleteFunc(own, func(name string) bool { return slices.Contains(shared[i].names, name) })
	}
	return slices.DeleteFunc(slices.Insert(shared, 0, flagSection{"Flags", own}), func(s flagSection) bool { return len(s.names) == 0 })
}
