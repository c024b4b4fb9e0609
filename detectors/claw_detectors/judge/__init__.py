"""FullTax labelling by a language model, with everything that it cites checked against the trace."""
