var a=["en"];export{a};
