// Package plandiff compares two revisions of a plan: their text, as it is rendered
// or as it is written, and their steps. [Rewordings] does the same for lines of code.
//
// It works on what package markdown renders, so whatever a reader is shown of a
// plan, such as a link's target or an invisible character, is compared too.
package plandiff
