var d=["de","en","es","fr","it","nl"];export{d as a};
