package views

import (
	"slices"
	"strings"

	"planroom/internal/termtext"
	"planroom/planmode"
)

// maxStepOutput is how many bytes of output the steps on one page show. The
// rest is a link away.
const maxStepOutput = 128 << 10

// Output is a piece of what a step printed.
type Output struct {
	// Updated is the seq of the last piece that wrote over some of this one, or else its own.
	Seq, Updated uint64
	// Started is the seq at which the attempt began.
	Started uint64
	// size is that of the piece as it was printed.
	size int

	screen *termtext.Screen
	number int
}

func (l *Log) addOutput(e planmode.Event, plan *planmode.Plan) {
	out := payload[planmode.StepOutput](e)
	if out.Truncated {
		out.Text += "\n[The output reached its limit. The rest was not kept.]\n"
	}
	if started := plan.AttemptAt(e.Seq); started != 0 {
		l.addPiece(Output{Seq: e.Seq, Updated: e.Seq, Started: started, size: len(out.Text)}, out.Text)
		return
	}
	if n := len(l.Entries); n > 0 && l.Entries[n-1].Kind == entryOutput {
		l.Entries[n-1].Text += out.Text
		l.Entries[n-1].Updated = e.Seq
		return
	}
	l.Entries = append(l.Entries, newEntry(e, entryOutput, "Output", out.Text))
}

// addPiece writes to the screen of the piece's attempt, whose pieces are the last of the log's.
func (l *Log) addPiece(o Output, text string) {
	o.screen = new(termtext.Screen)
	if n := len(l.Output); n > 0 && l.Output[n-1].Started == o.Started {
		o.screen, o.number = l.Output[n-1].screen, l.Output[n-1].number+1
	}
	for _, number := range o.screen.Write(text) {
		l.Output[len(l.Output)-o.number+number].Updated = o.Seq
	}
	l.Output = append(l.Output, o)
}

// Tail returns l with only as much of the latest output as a page should hold.
func (l Log) Tail() Log {
	size := 0
	for i, o := range slices.Backward(l.Output) {
		if size > maxStepOutput {
			l.Output, l.WholeFrom = l.Output[i+1:], o.Seq+1
			break
		}
		size += o.size
	}
	return l
}

func (l Log) outputOf(started uint64) []Output {
	var pieces []Output
	for _, o := range l.Output {
		if o.Started == started {
			pieces = append(pieces, o)
		}
	}
	return pieces
}

// errorEnd returns the last lines of what a failed step printed, and then of its summary.
// A summary that repeats the output's last line gives only the rest. After a failed
// check it gives nothing, since it ends with the agent's claim that all went well.
func errorEnd(output string, s planmode.Step) string {
	output, summary := strings.TrimRight(output, " \r\n"), s.Summary
	if s.Check.Failed() && output != "" {
		summary = ""
	}
	if last := strings.TrimSpace(output[strings.LastIndexAny(output, "\r\n")+1:]); last != "" {
		summary = strings.TrimSuffix(summary, ": "+last)
	}
	const mostLines, mostBytes = 12, 2000
	if output != "" {
		output += "\x1b[m\n" // a colour that was left on is not the summary's
	}
	lines := strings.Split(strings.Trim(output+strings.TrimSpace(summary), "\n"), "\n")
	text := strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
	if len(text) > mostBytes {
		text = "…" + strings.ToValidUTF8(text[len(text)-mostBytes:], "")
	}
	return text
}
