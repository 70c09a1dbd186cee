once += []
