package lint

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"planroom/planmode"
)

// angled is a blank such as <host> or <host name>. No word of it starts with a
// digit, so that "<in 2>log" stays two redirections.
const angled = `<[\pL_][\pL\pN_.,:/|@-]*(?: [\pL_][\pL\pN_.,:/|@-]*)*>`

var (
	angledAnywhere = regexp.MustCompile(angled)
	angledHere     = regexp.MustCompile(`\A` + angled)
	// spelledOut matches a blank that says so, such as YOUR_TOKEN. It counts even inside quotes, where
	// a mere <b> may be markup.
	spelledOut = regexp.MustCompile(`(?i:<(?:your|insert|replace)[ _-][\w -]+>)|\b(?:YOUR_[A-Z_]+|CHANGE_?ME|REPLACE_?ME)\b`)
	// inQuotes is an angled blank that is neither an e-mail address nor a tag with attributes.
	inQuotes = regexp.MustCompile(`<[\pL_][\pL\pN_ -]*>`)
	// templated is a blank of a template, which no shell fills in.
	templated = regexp.MustCompile(`\{\{ ?\pL[\w.-]* ?\}\}`)
	// prompted is a line that starts as a terminal shows it: "$ ls", "me@host:~$ ls", "[me@host ~]# ls", "~/app $ ls", "> npm test".
	prompted = regexp.MustCompile(`\A(?:(?:\([\w.-]+\) )?(?:[$%❯➜]|[\w.-]+@[\w.-]+[: ]\S* ?[$#%]|\[[\w.-]+@[^\]\n]*\][$#]|[\w.-]+[$#]|~\S* ?\$) +\S|> (?:[\w./-]+ +[\w-]|\S+\.sh\b))`)
)

// faults returns what is wrong with a block on its own.
func (b block) faults() (warnings []planmode.Warning) {
	if line := b.prompt(); line != "" {
		warnings = append(warnings, warning(planmode.WarnPrompt,
			"“%s” starts with a terminal's prompt, which would be run as part of the command. Remove the prompts, and any output.", line))
	} else if b.file != nil && len(b.file.Stmts) == 0 {
		warnings = append(warnings, warning(planmode.WarnPrompt,
			"Every line of the block with “%s” is a comment, so it would succeed without doing anything. If # is a prompt, remove it.",
			quoted(strings.TrimSpace(b.Script))))
	}
	if blank, redirects := b.placeholder(); redirects {
		warnings = append(warnings, warning(planmode.WarnPlaceholder,
			"%s looks like a blank to fill in. A shell takes it for reading one file and overwriting another. Put the value in its place.", quoted(blank)))
	} else if blank != "" {
		warnings = append(warnings, warning(planmode.WarnPlaceholder,
			"%s looks like a blank to fill in. Put the value in its place.", quoted(blank)))
	}
	if b.login != "" {
		warnings = append(warnings, loginWarning(b.login))
	}
	if b.err != nil {
		warnings = append(warnings, warning(planmode.WarnSyntax,
			"A block seems not to parse: %v. If the shell agrees, the step fails without running a line. Mend it, or mark the block text.", b.err))
	} else if b.bashism != nil {
		warnings = append(warnings, warning(planmode.WarnSyntax,
			"A block marked sh needs bash: %v. Mark it bash.", b.bashism))
	}
	return warnings
}

// prompt returns the first line that starts with a terminal's prompt, or "". Where the block
// parses, a line of a string or a here-document does not count.
func (b block) prompt() string {
	if b.file == nil {
		for line := range strings.Lines(b.Script) {
			if prompted.MatchString(strings.TrimSpace(line)) {
				return quoted(line)
			}
		}
		return ""
	}
	for _, statement := range b.file.Stmts {
		if rest := firstLine(b.Script[statement.Pos().Offset():]); prompted.MatchString(rest) {
			return quoted(rest)
		}
	}
	return ""
}

// placeholder returns the first blank, and whether a shell would read it as redirections.
func (b block) placeholder() (blank string, redirects bool) {
	if b.file == nil {
		return angledAnywhere.FindString(b.Script), false
	}
	for n := range syntax.Preorder(b.file) {
		switch n := n.(type) {
		case *syntax.Redirect:
			if found := angledHere.FindString(firstLine(b.Script[n.OpPos.Offset():])); found != "" {
				return found, true
			}
		case *syntax.CallExpr:
			if blank == "" {
				blank = b.argumentBlank(n)
			}
		case *syntax.Word:
			if blank == "" {
				blank = spelledOutIn(n.Parts)
			}
		}
	}
	return blank, false
}

// argumentBlank finds a blank among a command's arguments. It leaves out the
// commands that handle text, where brackets are likely to be markup or a pattern.
func (b block) argumentBlank(c *syntax.CallExpr) string {
	line := firstLine(b.source(c))
	if found := templated.FindString(line); found != "" && !strings.ContainsAny(line, `"'`) {
		return found
	}
	handleText := []string{"echo", "printf", "grep", "rg", "sed", "awk", "perl", "python", "python3", "node", "git", "jq"}
	if len(c.Args) > 0 && slices.Contains(handleText, c.Args[0].Lit()) || strings.Contains(line, "</") {
		return ""
	}
	return inQuotes.FindString(line)
}

// spelledOutIn returns the first blank such as YOUR_TOKEN in a word. It looks only at literal text,
// since $YOUR_NAME is a variable like any other.
func spelledOutIn(parts []syntax.WordPart) (blank string) {
	for i := 0; i < len(parts) && blank == ""; i++ {
		switch part := parts[i].(type) {
		case *syntax.Lit:
			blank = spelledOut.FindString(part.Value)
		case *syntax.SglQuoted:
			blank = spelledOut.FindString(part.Value)
		case *syntax.DblQuoted:
			blank = spelledOutIn(part.Parts)
		}
	}
	return blank
}
