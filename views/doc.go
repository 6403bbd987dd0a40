// Package views draws Planroom's pages.
//
// Each component takes one view struct and does no I/O. Text from people and
// agents goes through package markdown, which shows what would otherwise be
// invisible.
//
// A region is an element with an id that the server renders again when a
// session changes, and that static/js/morph.js merges into the open page.
// Regions depend on the session and the reader's role only, never on who the
// reader is, so one rendering serves every watcher with that role. What does
// depend on the reader is an attribute outside them, which the CSS acts on.
//
// A form in a region has autocomplete="off", since a browser that goes back restores fields by name,
// whatever call they now belong to. static/js/drafts.js keeps them by id instead.
//
// A control that decides is in a .dock, or has data-decides. static/js/press.js
// keeps it inert for a second after any change, so a control that must stay usable
// during a run has to keep its place, its words and its form's hidden fields.
package views
