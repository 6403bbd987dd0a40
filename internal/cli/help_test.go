package cli

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestHelpFitsATerminalAndLeavesNothingOut(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		var out strings.Builder
		root := newRootCommand()
		root.SetOut(&out)
		root.SetArgs(append(strings.Fields(cmd.CommandPath())[1:], "--help"))
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		help := out.String()
		for line := range strings.SplitSeq(help, "\n") {
			if utf8.RuneCountInString(line) > helpWidth {
				t.Errorf("%s: this line is too wide:\n%s", cmd.CommandPath(), line)
			}
		}
		wantOnce := func(entry string) {
			if n := strings.Count(help, entry); n != 1 {
				t.Errorf("%s lists %q %d times:\n%s", cmd.CommandPath(), entry, n, help)
			}
		}
		for _, sub := range cmd.Commands() {
			wantOnce("\n  " + sub.Name() + " ")
			visit(sub)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !cmd.HasSubCommands() {
				wantOnce("\n      --" + f.Name + " ")
			}
		})
	}
	visit(newRootCommand())
}
