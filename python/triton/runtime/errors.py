from cairn.triton.errors import OutOfResources
