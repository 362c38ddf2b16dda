"""The dashboard's pages. They lay out what `metrics` computes, and hold no formula."""
