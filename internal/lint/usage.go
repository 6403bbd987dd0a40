package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// usage is what a block takes from the shell that it starts in, and what it
// would leave in that shell if the shell went on.
type usage struct {
	// reads are the variables that it uses before it sets them, and programs the commands that it calls.
	reads, programs []string
	// firstMove is where it changes folder to, if it does so before it works in any.
	firstMove string
	// movesInPassing says that the first move is joined to its command, as in "cd web && make".
	movesInPassing bool
	// prefixed are the variables that it sets for one command only, as in "CI=1 make".
	prefixed []string
	// worksInPlace says that it works in the folder that it starts in.
	worksInPlace bool
	// login opens an interactive shell, and is followed by commands that look meant for it.
	login string

	// left is what it would leave in the shell, in the order of the script.
	left []leftover
}

// reader follows a block's commands in the order in which they are written.
type reader struct {
	block
	set map[string]bool
	at  *place
	// opened is the latest command that opens an interactive shell.
	opened string
	// apart counts the subshells and functions around the command at hand, whose changes do not last.
	apart int
}

// place is a folder, by its path from where the block started, and the one that the shell was in before.
type place struct {
	path     string
	previous *place
}

func usageOf(b block) usage {
	r := reader{block: b, set: map[string]bool{}, at: &place{path: "."}}
	r.read(b.file)
	return r.usage
}

func (r *reader) read(root syntax.Node) { syntax.Walk(root, r.visit) }

// visit notes what a node uses and leaves. It reports whether the walk should go on to the
// children, which it need not where they have been read here.
func (r *reader) visit(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.BinaryCmd:
		if n.Op != syntax.Pipe && n.Op != syntax.PipeAll {
			return true
		}
		r.readApart(n.X, n.Y)
	case *syntax.Stmt:
		return r.statement(n)
	case *syntax.ArithmExp:
		for inner := range syntax.Preorder(n) {
			if name, ok := inner.(*syntax.Lit); ok {
				r.use(name.Value)
			}
		}
	case *syntax.Subshell:
		r.readApart(n.Stmts...)
	case *syntax.CmdSubst:
		r.readApart(n.Stmts...)
	case *syntax.FuncDecl:
		r.readApart(n.Body)
		if n.Name != nil {
			r.leave(leftover{kind: function, name: n.Name.Value, source: n.Name.Value + "()"})
		}
	case *syntax.CallExpr:
		r.call(n)
	case *syntax.DeclClause:
		for _, a := range n.Args {
			r.assign(a, n.Variant.Value == "export")
		}
	case *syntax.WordIter:
		r.set[n.Name.Value] = true
		return true
	case *syntax.ParamExp:
		if n.Param != nil {
			r.use(n.Param.Value)
		}
		return true
	case *syntax.Redirect:
		if n.Hdoc == nil && n.Op != syntax.DplOut && !anchored(r.source(n.Word)) {
			r.noteWork()
		}
		return true
	default:
		return true
	}
	return false
}

// readApart reads statements whose changes to the shell do not last, as in a subshell or a
// pipeline.
func (r *reader) readApart(statements ...*syntax.Stmt) {
	at, moved := r.at, r.firstMove
	r.apart++
	for _, statement := range statements {
		r.read(statement)
	}
	r.apart--
	r.at, r.firstMove = at, moved
}

func (r *reader) use(name string) {
	if !r.set[name] {
		r.reads = append(r.reads, name)
	}
}

// statement notes a statement that opens an interactive shell and gives it no input, such as "ssh
// host". It reports whether s is any other, and so is still to be read.
func (r *reader) statement(s *syntax.Stmt) bool {
	c, simple := s.Cmd.(*syntax.CallExpr)
	if !simple || s.Redirs != nil || r.apart > 0 || !logsIn.MatchString(r.source(c)) {
		return true
	}
	r.opened = r.source(c)
	r.leave(leftover{kind: login, name: r.opened, source: r.opened})
	return false
}

// assign notes an assignment. It reads the value first, so that PATH=$PATH:bin counts as a use.
func (r *reader) assign(a *syntax.Assign, export bool) {
	if a.Value != nil {
		r.read(a.Value)
	}
	if a.Array != nil {
		r.read(a.Array)
	}
	if a.Name == nil {
		return
	}
	name := a.Name.Value
	r.set[name] = true
	if export {
		r.leave(leftover{kind: exported, name: name, source: "export " + name})
	} else {
		r.leave(leftover{kind: variable, name: name, source: name + "=…"})
	}
}

var (
	// activates matches the commands whose purpose is to change the environment of the shell that runs them.
	activates   = regexp.MustCompile(`\A(?:source |\. |eval |umask \d|(?:conda|mamba|micromamba) activate|(?:nvm|rvm|sdk) use|(?:pyenv|rbenv) shell|workon |module load)`)
	namesFolder = regexp.MustCompile(`\$\{?PWD\b|\s[\w./-]*\*[\w./-]*(?:\s|\z)`)
	// logsIn matches those that open an interactive shell, for a person to type the next commands into.
	logsIn = regexp.MustCompile(`\A(?:ssh [^ -]\S*|(?:sudo )?su(?: -l?)?(?: [^ -]\S*)?|sudo(?: -u \S+)? -[is](?: -u \S+)?)\z`)
)

func (r *reader) call(c *syntax.CallExpr) {
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			r.assign(a, false)
		}
		return
	}
	for _, a := range c.Assigns {
		r.read(a)
	}
	for _, word := range c.Args {
		r.read(word)
	}
	for _, a := range c.Assigns {
		r.prefixed = append(r.prefixed, a.Name.Value)
	}
	switch program, line := c.Args[0].Lit(), r.source(c); {
	case program == "cd", program == "pushd", program == "popd":
		r.move(program, c)
	case program == "read":
		for _, word := range c.Args[1:] {
			name := word.Lit()
			r.set[name] = true
			r.leave(leftover{kind: variable, name: name, source: "read " + name})
		}
	case program == "alias" && len(c.Args) > 1:
		name, _, _ := strings.Cut(r.source(c.Args[1]), "=")
		r.leave(leftover{kind: function, name: name, source: "alias " + name})
	case slices.Contains([]string{"echo", "printf", "set", "unset", "sleep", "true", "false", ":", "exit", "date"}, program):
		// These do the same in any folder and any environment, unless the shell fills in names for them.
		if namesFolder.MatchString(line) {
			r.noteWork()
		}
	case activates.MatchString(line):
		if (program == "source" || program == ".") && !anchored(r.source(c.Args[len(c.Args)-1])) {
			r.noteWork()
		}
		r.leave(leftover{kind: environment, name: line, source: line})
	default:
		r.run(program)
	}
}

// run notes a program, whose result may depend on the folder, the variables and any login before
// it.
func (r *reader) run(program string) {
	r.noteWork()
	r.programs, r.login = append(r.programs, program), r.opened
}

// noteWork notes a command that depends on the current folder. Before any cd, that is the folder
// which the block starts in.
func (r *reader) noteWork() { r.worksInPlace = r.worksInPlace || r.firstMove == "" }

// move follows a change of folder, so that a block which goes back leaves none.
func (r *reader) move(program string, c *syntax.CallExpr) {
	target := "~"
	if len(c.Args) > 1 {
		target = strings.Trim(r.source(c.Args[len(c.Args)-1]), `"'`)
	}
	if program == "popd" || target == "$OLDPWD" {
		target = "-"
	}
	inPassing := strings.HasPrefix(strings.TrimSpace(firstLine(r.Script[c.End().Offset():])), "&&")
	if r.firstMove == "" && !r.worksInPlace {
		r.firstMove, r.movesInPassing = target, inPassing
	}
	switch {
	case target == "-" && r.at.previous != nil:
		r.at = r.at.previous
	case anchored(target):
		r.at = &place{target, r.at}
	default:
		// firstLine bounds the path's length, which would otherwise grow with every cd of a long script.
		r.at = &place{path.Join(firstLine(r.at.path), target), r.at}
	}
	r.leave(leftover{kind: folder, target: r.at.path, inPassing: inPassing, source: r.source(c)})
}

// leave notes a leftover, unless the command at hand is in a subshell or a function.
func (r *reader) leave(l leftover) {
	if r.apart == 0 {
		l.after = len(r.programs)
		r.left = append(r.left, l)
	}
}

// anchored reports whether a path, as written, means the same from any folder. One that starts with a variable is taken to.
func anchored(word string) bool {
	word = strings.TrimLeft(word, `"'`)
	return word != "" && strings.ContainsRune("/~$", rune(word[0]))
}
