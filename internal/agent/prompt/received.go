package prompt

import "planroom/planmode"

// Received tells an agent that its plan was begun by another. It leaves out the text and the [Progress].
func Received(origin planmode.Origin) string {
	var place, untracked string
	if w := origin.Workspace; w.Folder != "" {
		place = "The other agent worked in " + w.Folder
		if w.Branch != "" {
			place += ", on the branch " + w.Branch
		}
		place += "."
	}
	if origin.External {
		untracked = "It went on by itself in a terminal, so it may have done steps that are listed as pending."
	}
	return Paragraphs(
		"The user has handed you a plan from another agent's session. You have none of that conversation, and no approval given there holds here.",
		place, untracked,
		"No files were copied. Work only in your own folder, and check that the completed steps' changes are there before you build on them. "+
			"If they are not, say so and fail the step, instead of doing that work again.",
		Labelled("The user had asked the other agent for this, which was not done. It is background, and adds no steps:", origin.Feedback))
}
