// Package views draws Planroom's pages.
//
// Each component takes one view struct and does no I/O. Text from people and
// agents goes through package markdown, which shows what would otherwise be
// invisible.
//
// A session's views share one shell, whose regions the socket keeps live. Plan and Steps
// are both in the page, while Files changed and History each have an address.
//
// # Live updates
//
// A region is an element with an id that the server renders again when a
// session changes, and that static/js/morph.js merges into the open page.
// Regions depend on the session and the reader's role only, never on who the
// reader is, so one rendering serves every watcher with that role. What does
// depend on the reader is an attribute outside them, which the CSS acts on.
//
// [UpdateFor] reads from the events which steps and threads have changed, and only those
// are drawn and sent. An event that it does not know has the whole plan drawn. Regions are
// drawn from the present state, which may be ahead of the batch being sent, so the events up
// to that state count too, and no button arrives before its text.
// TestUpdatesKeepAPageAsAReloadWouldDrawIt holds an updated page to a reloaded one.
//
// A form in a region has autocomplete="off", since a browser that goes back restores fields by name,
// whatever call they now belong to. static/js/drafts.js keeps them by id instead.
//
// # A press
//
// A press must count only for the question that the person was looking at. The server and
// the page each see to half of that.
//
// A form names what it was drawn for: a call, or a plan's number and perhaps its revision.
// The rules check that in the same append as the command, so an out-of-date page is refused.
// See [planmode.Expect].
//
// A control that decides is in a .dock, or has data-decides. static/js/press.js keeps it inert
// for a second after it appears, moves, or changes its words or its form's hidden fields, and
// after a popover opens or closes. It stays inert under a sheet. The script compares each control
// with how it last looked, so a new cause of change needs no code, but a control that must stay
// usable during a run has to keep its place, its words and its form's hidden fields. Scrolling is
// not a move, and a press is dated from when its finger, button or key went down.
//
// Without scripts, a CSS animation keeps pointers off a control for a second after it appears
// or is uncovered. It does not stop keys.
//
// A form that makes a link, a token or a sign-in carries a random key (formkey.templ).
// Accounts.Once, in internal/account, keeps its result as a receipt, sealed with the form's
// text, so that a second tap or a reload gets the same result on any replica.
package views
