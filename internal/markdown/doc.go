// Package markdown reads the steps of a plan and renders plans, messages and
// tool output as HTML.
//
// Both start from the same parse, so that what a reviewer reads is what an
// agent is given. The HTML is safe to embed as it is, and hides nothing that
// the source says. It has no style attributes: static/css/document.css styles
// it, inside an element of class "document".
//
// # How steps are read
//
// Plans are written in many layouts, so the reader collects every candidate and picks the best.
//
//  1. The outline (outline.go) has the plan's sections, and its marks: the places where a step may
//     start, such as a numbered heading, a list's item or a table's row (mark.go, rows.go).
//  2. Each section's name is given a topic, such as steps, work or background (topic.go), from the
//     words of topics.txt. One that is plainly about something else, such as "Risks", is set aside.
//  3. Marks of one style that count on from each other make a run (run.go).
//  4. Each run gets a score, for its form and for the topic of its section (score.go), and the best
//     is chosen (choose.go).
//  5. Each mark of that run becomes a step, with an end (extent.go), a title and a body (body.go).
//
// One numbering may run across sections. 2.1 belongs to step 2, and a ticked box completes nothing.
// Numbered headings such as "1. Context" are a document's chapters, and not steps (chapters.go). In
// a language that topics.txt lacks, chapters are told from steps only if their names are short and
// just one of them holds a list.
//
// Where nothing is numbered, the steps may be a heading for each file, headings that have commands
// (unnumbered.go), bullets under "Still to do", a "Progress" checklist, or the todos of Cursor's
// front matter (todos.go). A plan with none of these is one step.
//
// A contingency is a part such as "Rollback" or "Troubleshooting" (contingency.go). It is cut out
// of a plan that was read as one step or by its unnumbered headings, and the commands after it
// become a step of their own. Inside a numbered or listed step it stays, and Runbook runs it.
//
// Whatever looks like work and is in no step gets a warning (warnings.go, doubt.go, stray.go).
//
// # How text is shown
//
// GitHub's alerts, footnotes, <details>, <br>, tables and links to headings work. A <details>
// starts open, footnotes stay where they are written, and other HTML shows as text. Only two tildes
// strike out. Images are not fetched. A Mermaid flowchart is drawn without its styles, over its
// folded source. Any other diagram stays source, and says why.
package markdown
