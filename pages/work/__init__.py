"""An analyst's work, apart from the widgets that show it. Nothing here needs Streamlit."""
